"""Language models, in three optional roles. Nothing here decides anything, or sends to a chat."""
