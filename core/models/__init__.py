"""The model folder, its description, the library of folders, and a loaded model."""
