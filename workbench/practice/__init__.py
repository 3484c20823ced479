"""What holds for a whole practice: settings, features, policy, principles, staff and access."""
