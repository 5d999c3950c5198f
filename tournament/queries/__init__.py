"""What the doors read. Each query works out something to show, and changes no tournament."""
