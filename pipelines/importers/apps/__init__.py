"""What is particular to each app's export. A new app is added in `known`, and nowhere else."""
