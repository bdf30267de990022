package manifest

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/harness/harness/internal/lib/jsonedit"
)

// schema is the part of JSON Schema, draft 7, that the manifest needs.
type schema struct {
	Dialect              string             `json:"$schema,omitempty"`
	Title                string             `json:"title,omitempty"`
	Description          string             `json:"description,omitempty"`
	Type                 json.RawMessage    `json:"type,omitempty"`
	Const                json.RawMessage    `json:"const,omitempty"`
	Enum                 []string           `json:"enum,omitempty"`
	Default              json.RawMessage    `json:"default,omitempty"`
	Items                *schema            `json:"items,omitempty"`
	Required             []string           `json:"required,omitempty"`
	Properties           map[string]*schema `json:"properties,omitempty"`
	PatternProperties    map[string]*schema `json:"patternProperties,omitempty"`
	AdditionalProperties json.RawMessage    `json:"additionalProperties,omitempty"`
	AllOf                []*schema          `json:"allOf,omitempty"`
	If                   *schema            `json:"if,omitempty"`
	Then                 *schema            `json:"then,omitempty"`
	Else                 *schema            `json:"else,omitempty"`
}

// Schema returns a JSON Schema of the manifest, generated from its types.
func Schema() []byte {
	root := schemaOf(reflect.TypeFor[Manifest]())
	root.Dialect = "http://json-schema.org/draft-07/schema#"
	root.Title = FileName
	root.Properties["version"].Const = jsonedit.Marshal(formatVersion)
	root.PatternProperties["^"+anchorPrefix] = &schema{Description: "Ignored: a place for YAML anchors."}
	permitAmendments(root)
	var out bytes.Buffer
	_ = json.Indent(&out, jsonedit.Marshal(root), "", "  ") // the input is JSON
	return append(out.Bytes(), '\n')
}

// permitAmendments has a named item need only its name, where the manifest extends another.
func permitAmendments(root *schema) {
	root.If = &schema{Required: []string{"extends"}}
	root.Else = &schema{Properties: map[string]*schema{}}
	for key, list := range root.Properties {
		if _, isNamed := namedItemsAt("." + key); isNamed {
			root.Else.Properties[key] = &schema{Items: &schema{Required: list.Items.Required}}
			list.Items.Required = []string{"name"}
		}
	}
}

func schemaOf(t reflect.Type) *schema {
	switch reflect.New(t).Interface().(type) {
	case *json.RawMessage:
		return &schema{}
	case *Gate:
		return gateSchema()
	case *Spellings:
		return &schema{Type: typesOf("string", "array"), Items: schemaOf(t.Elem())}
	case *Base:
		s := objectSchema(t)
		s.Type = typesOf("string", "object")
		return s
	case *Duration, *Constraint, *Validity:
		return &schema{Type: typesOf("string", "number")}
	}

	switch t.Kind() {
	case reflect.Struct:
		return objectSchema(t)
	case reflect.Slice:
		return &schema{Type: typesOf("array", "null"), Items: schemaOf(t.Elem())}
	case reflect.Map:
		return &schema{Type: typesOf("object", "null"), AdditionalProperties: jsonedit.Marshal(schemaOf(t.Elem()))}
	case reflect.Pointer:
		return schemaOf(t.Elem())
	case reflect.Int:
		return &schema{Type: typesOf("integer")}
	case reflect.Bool:
		return &schema{Type: typesOf("boolean")}
	default:
		return &schema{Type: typesOf("string"), Enum: choicesOf(t)}
	}
}

func objectSchema(t reflect.Type) *schema {
	s := &schema{Type: typesOf("object"), Properties: map[string]*schema{}, AdditionalProperties: jsonedit.Marshal(false)}
	var lists []string
	for _, f := range fieldsOf(t) {
		if f.takesAdditions() {
			lists = append(lists, f.key)
		}

		property := schemaOf(f.typ)
		property.Description = f.doc()
		if f.fallback() != "" {
			property.Default = f.defaultNode().JSON()
		}

		s.Properties[f.key] = property
		if f.required() {
			s.Required = append(s.Required, f.key)
		}
	}

	if len(lists) > 0 {
		addition := &schema{Type: typesOf("array"), Description: "Adds to the list that a base gives."}
		s.PatternProperties = map[string]*schema{"^(" + strings.Join(lists, "|") + `)\+$`: addition}
	}
	return s
}

// gateSchema selects by kind with if and then, from which editors offer only
// that kind's keys.
func gateSchema() *schema {
	s := objectSchema(reflect.TypeFor[GateCommon]())
	s.AdditionalProperties = nil
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		s.AllOf = append(s.AllOf, &schema{
			If:   &schema{Required: []string{"kind"}, Properties: map[string]*schema{"kind": {Const: jsonedit.Marshal(kind)}}},
			Then: objectSchema(typeOfKind(kind)),
		})
	}
	return s
}

// typesOf spells the value of the key type, which is one name or a list.
func typesOf(names ...string) json.RawMessage {
	if len(names) == 1 {
		return jsonedit.Marshal(names[0])
	}
	return jsonedit.Marshal(names)
}
