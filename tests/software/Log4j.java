// log4j-api.jar log4j-core.jar
import org.apache.logging.log4j.*;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.logging.log4j.core.config.builder.api.*;

public class Log4j {
    public static void main(String[] args) {
        ConfigurationBuilder<?> builder = ConfigurationBuilderFactory.newConfigurationBuilder();
        builder.add(builder.newAppender("out", "Console").add(builder.newLayout("PatternLayout").addAttribute("pattern", "%p %c [%t] %M:%L %X %m%n")));
        builder.add(builder.newRootLogger(Level.INFO).add(builder.newAppenderRef("out")));
        Configurator.initialize(builder.build());
        Logger log = LogManager.getLogger();
        ThreadContext.put("user", "ann");
        log.debug("hidden");
        log.info("{} items", 3);
        log.warn(() -> "made late");
    }
}
