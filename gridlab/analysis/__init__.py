"""What the pages teach, as plain functions of an experiment."""
