"""Language models, in three optional roles on one transport: explainer, second opinion, selector.

Nothing here decides anything, or sends to a chat. Whatever is about a customer goes out through
`consent`, and what comes back passes `text_checks`.
"""
