"""What the build makes for the classroom: the worksheets' pages, the slides and the packs."""
