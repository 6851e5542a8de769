"""The data inside the map report, made in bounded memory. `pages/report/data.js` reads it."""
