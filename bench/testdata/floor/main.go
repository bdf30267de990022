// Command floor does nothing. What it takes to start is the least that any gate can cost.
package main

func main() {}
