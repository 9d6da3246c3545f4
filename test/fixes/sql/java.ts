import {join} from 'node:path'
import {type Case, indented, type Program, SCHEMA} from './programs.ts'
import {DRIVERS, env, needsInstalled, run} from './servers.ts'

const S = 'SELECT name FROM users'

const JDBC: Case[] = [
  [
    'a statement made after its text',
    'quotedNumber',
    `String sql = "${S} WHERE id = '" + v + "'";\nStatement st = conn.createStatement();\nResultSet rs = st.executeQuery(sql);\nString found = names(rs);\nst.close();\nreturn found;`,
  ],
  [
    'a statement made before its text',
    'number',
    `Statement st = null;\ntry {\n    st = conn.createStatement();\n    String sql = String.format("${S} WHERE id = %s", v);\n    return names(st.executeQuery(sql));\n} finally {\n    if (st != null) st.close();\n}`,
  ],
  [
    'resources',
    'like',
    `try (Statement st = conn.createStatement();\n     ResultSet rs = st.executeQuery("${S} WHERE name LIKE '%" + v + "%'")) {\n    return names(rs);\n}`,
  ],
  [
    'text that is built inside the try',
    'text',
    `try (Connection own = connect(); Statement st = own.createStatement()) {\n    String sql = "${S} WHERE name = '" + v + "'";\n    ResultSet rs = st.executeQuery(sql);\n    String found = names(rs);\n    return found;\n}`,
  ],
  [
    'a statement that is run several times',
    'text',
    `try (Statement st = conn.createStatement()) {\n    st.executeUpdate("UPDATE users SET seen = 0");\n    st.executeUpdate("UPDATE users SET seen = 1 WHERE name = '" + v + "'");\n    ResultSet rs = st.executeQuery("${S} WHERE seen = 1 AND note <> '" + v.length() + "' OR name = '" + v + "'");\n    return names(rs);\n}`,
  ],
  [
    'a statement from elsewhere',
    'text',
    `Statement st = statement();\nst.execute("${S} WHERE name = '" + v + "'");\nreturn names(st.getResultSet());`,
  ],
  [
    'a statement that is built from the rows of another',
    'text',
    `Statement st = conn.createStatement();\nResultSet rs = st.executeQuery("${S} WHERE id = 1");\nString first = names(rs).substring(0, 3);\nString sql = "${S} WHERE name >= '" + first + "' AND name = '" + v + "'";\nreturn names(st.executeQuery(sql));`,
  ],
  ['a chain', 'limit', `return names(conn.createStatement().executeQuery("${S} ORDER BY id LIMIT " + v));`],
  [
    'parameters that must be numbered again',
    'text',
    `try (PreparedStatement ps = conn.prepareStatement("${S} WHERE id > ? AND name = '" + v + "' AND age < ?")) {\n    ps.setInt(1, 0);\n    ps.setInt(2, 100);\n    return names(ps.executeQuery());\n}`,
  ],
  [
    'a StringBuilder',
    'text',
    `StringBuilder sql = new StringBuilder("${S} WHERE 1 = 1");\nif (w != null) sql.append(" AND age = ").append(w);\nif (v != null) {\n    sql.append(" AND name = '").append(v).append("'");\n}\nPreparedStatement ps = conn.prepareStatement(sql.toString());\nreturn names(ps.executeQuery());`,
  ],
  [
    'a text block',
    'text',
    `String sql = """\n    ${S}\n    WHERE name = '%s'\n    """.formatted(v);\ntry (Statement st = conn.createStatement()) {\n    return names(st.executeQuery(sql));\n}`,
  ],
  [
    'JdbcTemplate with a class',
    'quotedNumber',
    `return String.join(",", jdbcTemplate.queryForList("${S} WHERE id = '" + v + "'", String.class));`,
  ],
  [
    'JdbcTemplate with a mapper and values',
    'text',
    `return String.join(",", jdbcTemplate.query("${S} WHERE name = '" + v + "' AND id > ?", (rs, row) -> rs.getString(1), 0));`,
  ],
  [
    'JdbcTemplate with branches',
    'number',
    `String sql = "${S} WHERE 1 = 1";\nif (v != null) sql += " AND id = " + v;\nreturn String.join(",", jdbcTemplate.queryForList(sql, String.class));`,
  ],
]

const JPA: Case[] = [
  [
    'JPA',
    'like',
    `return String.join(",", em.createQuery("SELECT u.name FROM Person u WHERE u.name LIKE '%" + v + "%'", String.class).getResultList());`,
  ],
  [
    'JPA with branches',
    'number',
    `String jpql = "SELECT u.name FROM Person u WHERE u.id > :least";\nif (v != null) {\n    jpql += " AND u.id = " + v;\n}\nTypedQuery<String> query = em.createQuery(jpql, String.class);\nreturn String.join(",", query.setParameter("least", 0).getResultList());`,
  ],
]

const CLASSES = {
  OnPostgres: {
    cases: JDBC,
    url: '"jdbc:postgresql://127.0.0.1:" + System.getenv("POSTGRES_PORT") + "/postgres?user=test"',
  },
  OnSqlite: {cases: JDBC.filter(([title]) => !title.startsWith('JdbcTemplate')), url: '"jdbc:sqlite:users.db"'},
  WithJpa: {cases: JPA, url: 'OnPostgres.URL'},
}

export const JAVA_CASES = Object.entries(CLASSES).flatMap(([name, {cases}]) =>
  cases.map(([title, ...rest]): Case => [`${name}: ${title}`, ...rest]),
)

const methodOf = ([, , body]: Case, index: number) => `
    public String handle${index}(HttpServletRequest request) throws Exception {
        String v = request.getParameter("v");
        String w = request.getParameter("w");
${indented(body, '        ')}
    }
`

const classOf = (name: string, {cases, url}: {cases: Case[]; url: string}) => `import jakarta.persistence.*;
import jakarta.servlet.http.HttpServletRequest;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.Statement;
import org.springframework.jdbc.core.JdbcTemplate;

public class ${name} {
    static final String URL = ${url};
    Connection conn = connect();
    JdbcTemplate jdbcTemplate = new JdbcTemplate(new org.springframework.jdbc.datasource.SingleConnectionDataSource(conn, true));
    EntityManager em = ${cases === JPA ? 'new org.hibernate.cfg.Configuration().addAnnotatedClass(Person.class).setProperty("hibernate.connection.url", URL).buildSessionFactory().createEntityManager()' : 'null'};

    public ${name}() throws Exception {
${SCHEMA.map((statement) => `        statement().execute("${statement}");`).join('\n')}
    }

    Connection connect() throws Exception {
        return DriverManager.getConnection(URL);
    }

    Statement statement() throws Exception {
        return conn.createStatement();
    }

    String names(ResultSet rs) throws Exception {
        String all = "";
        while (rs.next()) all += rs.getString(1) + ",";
        return all;
    }
${cases.map(methodOf).join('')}}
`

const MAIN = `import jakarta.servlet.http.HttpServletRequest;
import java.lang.reflect.*;

public class Main {
    public static void main(String[] args) throws Exception {
        int at = 0;
        for (Object handlers : new Object[] {${Object.keys(CLASSES)
          .map((name) => `new ${name}()`)
          .join(', ')}}) {
            long count = java.util.Arrays.stream(handlers.getClass().getMethods()).filter(m -> m.getName().startsWith("handle")).count();
            for (int index = 0; index < count * 2; index++) {
                String v = args[at++];
                Object request = Proxy.newProxyInstance(Main.class.getClassLoader(), new Class<?>[] {HttpServletRequest.class}, (p, m, a) -> a[0].equals("v") ? v : null);
                try {
                    System.out.println("=" + handlers.getClass().getMethod("handle" + index / 2, HttpServletRequest.class).invoke(handlers, request));
                } catch (InvocationTargetException error) {
                    System.out.println("=error " + error.getCause());
                }
            }
        }
        System.exit(0);
    }
}
`

export function javaProgram(test: Mocha.Context, urls: Record<string, string>): Program {
  needsInstalled(test, join(DRIVERS, 'java/pinned'))
  const files = {
    ...Object.fromEntries(Object.entries(CLASSES).map(([name, parts]) => [`${name}.java`, classOf(name, parts)])),
    'Person.java':
      'import jakarta.persistence.*;\n\n@Entity @Table(name = "users")\npublic class Person {\n    @Id Integer id;\n    String name;\n}\n',
    'Main.java': MAIN,
  }
  const path = `.:${DRIVERS}/java/*`
  return {
    files,
    async run(folders, inputs) {
      const outputs = []
      for (const cwd of folders) {
        const options = {cwd, env: {...env, ...urls}}
        await run('javac', ['-J-XX:TieredStopAtLevel=1', '-proc:none', '-cp', path, ...Object.keys(files)], options)
        outputs.push((await run('java', ['-XX:TieredStopAtLevel=1', '-cp', path, 'Main', ...inputs], options)).stdout)
      }
      return outputs
    },
  }
}
