"""The lessons, and the bar that leads a class through them. docs/course.md has the format."""
