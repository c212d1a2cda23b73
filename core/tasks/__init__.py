"""Text in, a frozen result out. The page, the API and the command all show these results."""
