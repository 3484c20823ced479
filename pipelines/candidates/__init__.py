"""From a snapshot, authority and policy to one decision, with exact targets where it has any."""
