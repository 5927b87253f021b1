"""The experiments of Canny and Rattenbury (2006), and a test of each of their claims."""
