"""Where readings come from. A source is a function that lists its deliveries, oldest first."""
