package graphclient_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"graphside/graphclient"
)

// This lists the definitions with "order" in their names, in each project that CBM has indexed.
func Example() {
	command, err := graphclient.Find()
	if err != nil {
		log.Fatal(err)
	}
	c := graphclient.Open(graphclient.Options{Command: command})
	defer c.Close()

	ctx := context.Background()
	if err := c.Ready(ctx); err != nil {
		fmt.Println(err)
		return
	}
	projects, err := c.Projects(ctx)
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, p := range projects {
		page, err := c.Search(ctx, graphclient.SearchRequest{Project: p.Name, NamePattern: "order"})
		if err != nil {
			fmt.Println(err)
			continue
		}
		for _, n := range page.Nodes {
			fmt.Printf("%s %s:%d in-degree %d\n", n.Name, n.File, n.StartLine, n.In)
		}
	}
}

// This asks graphside's built-in server, which needs a moment to build its graph.
func ExampleClient_Search() {
	c := graphclient.Open(graphclient.Options{
		Command: "go", Args: []string{"run", "./cmd/augment", "graph-server", "internal/testenv/testdata/sample"},
		Dir: "..", Handshake: 10 * time.Minute, // go may have to compile it
	})
	defer c.Close()

	ctx := context.Background()
	if err := c.Ready(ctx); err != nil {
		fmt.Println(err)
		return
	}
	projects, err := c.Projects(ctx)
	if err != nil {
		fmt.Println(err)
		return
	}
	request := graphclient.SearchRequest{Project: projects[0].Name, NamePattern: "^SaveOrder$"}
	page, err := c.Search(ctx, request)
	for refusal := new(graphclient.ToolError); errors.As(err, &refusal) && refusal.Status == "indexing"; {
		time.Sleep(10 * time.Millisecond)
		page, err = c.Search(ctx, request)
	}
	if err != nil {
		fmt.Println(err)
	}
	for _, n := range page.Nodes {
		fmt.Printf("%s %s:%d in-degree %d\n", n.Name, n.File, n.StartLine, n.In)
	}
	// Output: SaveOrder store/store.go:13 in-degree 2
}

func ExampleClient_Ready() {
	c := graphclient.Open(graphclient.Options{Command: "no-such-graph-server"})
	defer c.Close()
	fmt.Println(c.Ready(context.Background()) != nil, c.Info().Starts)
	// Output: true 3
}

func ExampleQuote() {
	file := `docs/say "hi".go`
	fmt.Println("MATCH (a) WHERE a.file_path = " + graphclient.Quote(file) + " RETURN a.name")
	// Output: MATCH (a) WHERE a.file_path = "docs/say \"hi\".go" RETURN a.name
}
