"""A result in, HTML or SVG out. The templates escape every value."""
