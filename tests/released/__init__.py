"""What releases promised to programs and to stored files."""
