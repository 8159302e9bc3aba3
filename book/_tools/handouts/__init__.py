"""What leaves the site: notebooks, slides, worksheets, assignments and the PDF."""
