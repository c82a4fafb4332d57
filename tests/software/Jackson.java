// jackson-databind.jar jackson-core.jar jackson-annotations.jar
import com.fasterxml.jackson.annotation.*;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.*;
import java.util.*;

public class Jackson {
    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME) @JsonSubTypes(@JsonSubTypes.Type(value = Circle.class, name = "circle"))
    interface Shape {}

    @JsonPropertyOrder(alphabetic = true)
    static class Circle implements Shape {
        public final double radius;
        public Date made = new Date(0);
        public Thread.State state = Thread.State.NEW;

        @JsonCreator Circle(@JsonProperty("radius") double radius) { this.radius = radius; }
    }

    public static void main(String[] args) throws Exception {
        ObjectMapper mapper = new ObjectMapper().disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS);
        TypeReference<List<Shape>> shapes = new TypeReference<List<Shape>>() {};
        String text = mapper.writerFor(shapes).writeValueAsString(Arrays.asList(new Circle(1.5), new Circle(2e-9)));
        System.out.println(text + " " + ((Circle) mapper.readValue(text, shapes).get(1)).radius);
        System.out.println(mapper.readTree("{\"a\": [1, null, 123456789012345678901234567890]}").toPrettyString());
    }
}
