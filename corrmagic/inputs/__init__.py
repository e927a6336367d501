"""Variables, frames, files and pasted text, turned into samples and rankings."""
