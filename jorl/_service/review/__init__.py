"""`jorl review`: what to ask about, the files that hold the answers, and the page's routes."""
