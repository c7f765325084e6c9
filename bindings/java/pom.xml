<?xml version="1.0" encoding="UTF-8"?>
<!-- Builds the Java API alone or, with -Dspark=4.1 or -Dspark=4.3, the plugin. java.mk builds the native libraries first. -->
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.fuseline</groupId>
  <artifactId>fuseline</artifactId>
  <version>0.1.0</version>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.release>17</maven.compiler.release>
    <root>${project.basedir}/../..</root>
    <jar.name>fuseline</jar.name>
    <test.jvm>-Xcheck:jni -XX:+AllowUserSignalHandlers</test.jvm>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.13.4</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <directory>${root}/.build/java/${jar.name}</directory>
    <finalName>${jar.name}</finalName>
    <sourceDirectory>api/main</sourceDirectory>
    <testSourceDirectory>api/test</testSourceDirectory>
    <resources>
      <resource>
        <directory>${root}/.build/java/native</directory>
      </resource>
    </resources>

    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.0</version>
        <configuration>
          <compilerArgs>
            <arg>-Xlint:all,-path,-classfile</arg>
            <arg>-Werror</arg>
            <arg>-proc:none</arg>
          </compilerArgs>
          <useIncrementalCompilation>false</useIncrementalCompilation>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.4</version>
        <configuration>
          <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx2g ${test.jvm}</argLine>
          <workingDirectory>${project.build.directory}</workingDirectory>
          <environmentVariables>
            <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
          </environmentVariables>
          <systemPropertyVariables>
            <fuseline.root>${root}</fuseline.root>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
        <configuration>
          <outputDirectory>${root}/dist</outputDirectory>
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>2.46.1</version>
        <configuration>
          <java>
            <includes>
              <include>api/**/*.java</include>
            </includes>
            <palantirJavaFormat/>
          </java>
          <scala>
            <includes>
              <include>spark/**/*.scala</include>
            </includes>
            <scalafmt>
              <version>3.8.1</version>
              <file>${project.basedir}/.scalafmt.conf</file>
            </scalafmt>
          </scala>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>spark-4.1</id>
      <activation>
        <property>
          <name>spark</name>
          <value>4.1</value>
        </property>
      </activation>
      <properties>
        <spark.version>4.1.4</spark.version>
        <scala.version>2.13.17</scala.version>
      </properties>
    </profile>

    <profile>
      <id>spark-4.3</id>
      <activation>
        <property>
          <name>spark</name>
          <value>4.3</value>
        </property>
      </activation>
      <properties>
        <spark.version>4.3.0</spark.version>
        <scala.version>2.13.18</scala.version>
      </properties>
    </profile>

    <profile>
      <id>plugin</id>
      <activation>
        <property>
          <name>spark</name>
        </property>
      </activation>
      <properties>
        <jar.name>fuseline-spark-${spark}</jar.name>
        <!-- Spark's launcher opens these packages too. -->
        <test.jvm>
          --add-opens=java.base/java.lang=ALL-UNNAMED --add-opens=java.base/java.lang.invoke=ALL-UNNAMED
          --add-opens=java.base/java.net=ALL-UNNAMED --add-opens=java.base/java.nio=ALL-UNNAMED
          --add-opens=java.base/java.util=ALL-UNNAMED --add-opens=java.base/sun.nio.ch=ALL-UNNAMED
          --add-opens=java.base/sun.util.calendar=ALL-UNNAMED -XX:ReservedCodeCacheSize=256m
        </test.jvm>
      </properties>

      <dependencies>
        <dependency>
          <groupId>org.apache.spark</groupId>
          <artifactId>spark-sql_2.13</artifactId>
          <version>${spark.version}</version>
          <scope>provided</scope>
        </dependency>
      </dependencies>

      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>build-helper-maven-plugin</artifactId>
            <version>3.6.0</version>
            <executions>
              <execution>
                <goals>
                  <goal>add-source</goal>
                </goals>
                <configuration>
                  <sources>
                    <source>spark/main</source>
                    <source>spark/shim-${spark}</source>
                  </sources>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>net.alchim31.maven</groupId>
            <artifactId>scala-maven-plugin</artifactId>
            <version>4.9.6</version>
            <executions>
              <execution>
                <goals>
                  <goal>compile</goal>
                  <goal>testCompile</goal>
                </goals>
              </execution>
            </executions>
            <configuration>
              <scalaVersion>${scala.version}</scalaVersion>
              <recompileMode>all</recompileMode>
              <testSourceDir>${project.basedir}/spark/test</testSourceDir>
              <args>
                <arg>-deprecation</arg>
                <arg>-feature</arg>
                <arg>-Xlint:_,-infer-any</arg>
                <arg>-Werror</arg>
              </args>
              <jvmArgs>
                <jvmArg>-XX:TieredStopAtLevel=1</jvmArg>
                <jvmArg>-XX:+UseSerialGC</jvmArg>
                <jvmArg>-Xss8m</jvmArg>
              </jvmArgs>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
