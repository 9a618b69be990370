package report

import "fmt"

// maxTreeNodes is the most nodes that a tree is drawn with.
const maxTreeNodes = 100

// A Node is a node of a program, with its arguments.
type Node struct {
	Label    string
	Children []*Node
}

func (n *Node) size() int {
	size := 1
	for _, child := range n.Children {
		size += child.size()
	}
	return size
}

// A sketch is a node as it is drawn. Folded stands for the descendants that are not.
type sketch struct {
	Label, Folded string
	Children      []*sketch
	source        *Node
}

// outline returns the levels of a tree that fit on the page.
func outline(root *Node) *sketch {
	queue := []*sketch{{source: root}}
	for i := 0; i < len(queue); i++ {
		s := queue[i]
		s.Label = s.source.Label
		if n := len(s.source.Children); n > 0 && len(queue)+n > maxTreeNodes {
			s.Folded = fmt.Sprintf("+%d", s.source.size()-1)
			continue
		}
		for _, child := range s.source.Children {
			s.Children = append(s.Children, &sketch{source: child})
		}
		queue = append(queue, s.Children...)
	}
	return queue[0]
}
