package graphclient

import "testing"

func FuzzReply(f *testing.F) {
	f.Add(`{"structuredContent":{"total":1,"cols":["name","in","lines"],"groups":[{"file":"a","rows":[["x",2,"3-4"]]}]}}`)
	f.Add(`{"content":[{"text":"{\"total\":1,\"cols\":[\"qn\"],\"rows\":[[\"a.\\u00e9\"],[]]}"}]}`)
	f.Add(`{"isError":true,"content":[{"text":"no"}]}`)
	f.Fuzz(func(t *testing.T, raw string) {
		_, _ = decodeResult[coverageReply]([]byte(raw))
		_, _ = decodeResult[queryReply]([]byte(raw))
		reply, err := decodeResult[searchReply]([]byte(raw))
		if err != nil {
			return
		}
		page, _ := reply.page()
		for _, n := range page.Nodes {
			if n.In < 0 || n.Out < 0 || n.EndLine < n.StartLine {
				t.Errorf("impossible node %+v", n)
			}
		}
	})
}
