package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// redirects records the files that a statement opens. It returns the
// statement's input, whether its output goes elsewhere, and the file that this overwrites.
func (r *reader) redirects(redirects []*syntax.Redirect, in stream) (_ stream, diverted bool, replaced Word) {
	for _, redirect := range redirects {
		standard := redirect.N == nil || redirect.N.Value == "0" || redirect.N.Value == "1"
		for _, v := range r.views(in, redirect) {
			switch redirect.Op {
			case syntax.Hdoc, syntax.DashHdoc:
				in = stream{text: v.document(redirect)}
				continue
			case syntax.WordHdoc:
				in = stream{text: v.literal(redirect.Word) + "\n"}
				continue
			default:
			}
			for _, target := range v.fields([]*syntax.Word{redirect.Word}) {
				reads := redirect.Op == syntax.RdrIn || redirect.Op == syntax.DplIn
				if reads {
					in = stream{r.content(target, in), r.pipes[target].from}
				}
				diverted = diverted || standard && !reads
				if (redirect.Op == syntax.DplIn || redirect.Op == syntax.DplOut) && strings.Trim(string(target), "0123456789-") == "" {
					continue
				}
				r.line.Redirects = append(r.line.Redirects, Redirect{Path: target.In(v.dir()), Write: !reads, Position: len(r.line.Commands)})
				if standard && (redirect.Op == syntax.RdrOut || redirect.Op == syntax.RdrClob) {
					replaced = target.In(v.dir())
				}
			}
		}
	}
	return in, diverted, replaced
}

// content returns what reading a file gives, where the line itself supplies it.
func (r *reader) content(file Word, in stream) Word {
	if file == "-" || file == "/dev/stdin" || file == "/dev/fd/0" {
		return in.text
	}
	if output, ok := r.pipes[file]; ok {
		return output.text
	}
	return unknown
}
