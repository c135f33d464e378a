"""The appliance: it watches the table, referees, remembers and shows. Use it through `dicecup`."""
