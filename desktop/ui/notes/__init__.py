"""What any page needs to make, change or export a note."""
