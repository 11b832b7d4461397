"""One module for each way of running tests, and what they share."""
