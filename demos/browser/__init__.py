"""The static host: a worker that runs the same tabs on Pyodide, and `seqlab export`."""
