"""One step: half a kick, a drift and half a kick, cut short where an impact is due."""
