package main

type revealCommand struct{}
