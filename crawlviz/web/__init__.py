"""URLs and HTML as a browser reads them, for live captures and for saved sites."""
