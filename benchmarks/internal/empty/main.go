// Empty does nothing: its run time is the floor for any Go program.
package main

func main() {}
