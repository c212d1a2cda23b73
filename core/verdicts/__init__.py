"""A summarizer that learnt from stars settles good or bad before it writes a title.

Otherwise the few common ways to praise would outscore the many ways to complain.
"""
