"""The table: it alone turns throws and commands into the rules' actions."""
