"""Reading people's tables: designs, and recorded steps."""
