"""How requests and answers travel: Solara's widget, a websocket, and the checks on both."""
