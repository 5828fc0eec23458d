package server

func connectionLimit() int { return maxConnections }
