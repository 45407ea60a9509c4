"""Reports on fights that were played, a module each. `roundlog.campaign` exports them."""
