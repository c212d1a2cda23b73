"""What the tabs share on the server: requests, workers, long jobs and links."""
