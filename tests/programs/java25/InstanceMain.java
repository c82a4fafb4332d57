// A compact source file: no class declaration, and main is an instance method without parameters.
int calls;

String greet(String name) {
    return "Hello, " + name + " #" + ++calls;
}

void main() {
    for (var name : List.of("Ada", "Grace").reversed()) IO.println(greet(name));
    IO.print(calls);
    IO.println();
}
