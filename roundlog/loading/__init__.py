"""What a fight starts from: its file, the files that it names, survivors and the installed rule systems."""
