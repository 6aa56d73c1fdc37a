// Package adoption tests packcook as users get it: installed outside the checkout, and on other processors.
package adoption
