"""What may happen next: phases, dice, the command language, the referee and the rule systems."""
