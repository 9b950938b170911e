"""What all readers share: blocks, marks, cleaning, decoding and archives."""
