// What a web page gives a shader that has no main, and so no precision, of its own.

#extension GL_OES_standard_derivatives : enable
precision highp float;
precision highp int;
#define qfx_main main
#define texture(image, at) texture2D(image, at)
