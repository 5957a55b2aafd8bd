NOTE = "basic"  # where in a reply's provider fields the reading is kept
