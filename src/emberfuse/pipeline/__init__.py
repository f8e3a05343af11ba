"""The one road of a picture: files → arrays → two registered planes → fused plane → picture → file."""
