vec4 position(mat4 transform, vec4 vertex) {
    return TransformProjectionMatrix * (vertex + vec4(NormalMatrix * vec3(16.0, 32.0, 0.0), 0.0));
}
